<tool id="splicecombo_rank" name="SpliceCombo rank" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>the sites of one pasted exon or gene, with their strength</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="about" operation="operation_0433"/>
    <command detect_errors="aggressive"><![CDATA[
@ENVIRONMENT@
@LINK_MODEL@
#if $given.source == 'paste'
    ln -s '$pasted' bases &&
#else
    ln -s '$given.file' bases &&
#end if
@SPLICECOMBO@ sites
--model @MODEL@
#if $given.source == 'paste'
    --sequence ./bases
#else
    --genome bases
#end if
--strand '$strand'
$every
--output sites.tsv
--plot plot.$picture &&
mv plot.$picture plot
    ]]></command>
    <configfiles>
        <configfile name="pasted"><![CDATA[#echo str($getVar('given.sequence', ''))]]></configfile>
    </configfiles>
    <inputs>
        <expand macro="named_model"/>
        <conditional name="given">
            <param name="source" type="select" label="Take the sequence from">
                <option value="paste" selected="true">What I paste here</option>
                <option value="history">My history</option>
            </param>
            <when value="paste">
                <param argument="--sequence" type="text" area="true" optional="false" label="Sequence" help="Bare bases or FASTA. Give about 100 bases on each side of an exon.">
                    <sanitizer sanitize="false"/>
                    <validator type="regex" message="Paste a sequence">^\s*\S[\s\S]*$</validator>
                </param>
            </when>
            <when value="history">
                <param name="file" argument="--genome" type="data" format="fasta,fasta.gz,genbank,txt" label="Sequences" help="FASTA, GenBank, EMBL or bare bases."/>
            </when>
        </conditional>
        <param argument="--strand" type="select" label="Strand that is transcribed">
            <option value="+" selected="true">The one given</option>
            <option value="-">The opposite one</option>
            <option value="both">Either</option>
        </param>
        <param name="every" argument="--all" type="boolean" truevalue="--all" falsevalue="" checked="false" label="List every candidate, however weak"/>
        <expand macro="picture_format"/>
    </inputs>
    <outputs>
        <data name="sites" format="tabular" from_work_dir="sites.tsv" label="@JOB@: ranked sites, from @MODEL_NAME@"/>
        <expand macro="picture" name="plot" label="ranked sites"/>
    </outputs>
    <tests>
        <test expect_num_outputs="2">
            <expand macro="arabidopsis_model"/>
            <conditional name="given">
                <param name="source" value="paste"/>
                <param name="sequence" value="TTCTCTTTTCCCTGCAGGATCCAAGGTAAGTATC"/>
            </conditional>
            <output name="sites" ftype="tabular">
                <assert_contents>
                    <has_line_matching expression="sequence\t25\t\+\tdonor\t.*\t1\tTCCAAG\|gtaagtatc"/>
                    <has_line_matching expression="sequence\t17\t\+\tacceptor\t.*"/>
                </assert_contents>
            </output>
            <expand macro="picture_output" name="plot"/>
        </test>
        <test expect_num_outputs="2">
            <expand macro="arabidopsis_model"/>
            <conditional name="given">
                <param name="source" value="history"/>
                <param name="file" value="odd_name.fa" ftype="fasta"/>
            </conditional>
            <param name="strand" value="-"/>
            <param name="every" value="true"/>
            <param name="picture" value="pdf"/>
            <output name="sites" ftype="tabular">
                <assert_contents>
                    <has_text text="&#9;-&#9;donor&#9;" min="500"/>
                    <not_has_text text="&#9;+&#9;"/>
                </assert_contents>
            </output>
            <expand macro="picture_output" name="plot" ftype="pdf"/>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Lists and draws the plausible donors and acceptors of an exon or a gene, best first. For a
whole genome, use *SpliceCombo predict*.

**Outputs**

A **table** and a **picture**. These are some of the columns::

    offset  type      strength  score  rank  bases
    25      donor     99.7      6.12   1     TCCAAG|gtaagtatc
    17      acceptor  74.8      3.94   1     ttctcttttccctgcag|GATCCA

*Offset* counts the bases before the junction, which is the bar; the exon is in capitals.
*Strength* is the site's percentile among the species' real sites, by its signal alone: 50 is
a typical site, and one real site in ten is under 10. *Score* also weighs the flanks; above 0,
a site looks more like a real one than a false one.
    ]]></help>
    <expand macro="citations"/>
</tool>
