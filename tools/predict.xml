<tool id="splicecombo_predict" name="SpliceCombo predict" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>splice sites: find splice donors and acceptors in a genome</description>
    <macros>
        <import>macros.xml</import>
        <token name="@FORMAT_NAME@">#echo {'bed': 'BED', 'gff3': 'GFF3', 'tsv': 'a table', 'spsc': 'aligner scores', 'augustus': 'AUGUSTUS hints', 'bigwig': 'bigWig', 'bed_tabix': 'indexed BED', 'gff3_tabix': 'indexed GFF3'}[str($scan.output_format)]#</token>
    </macros>
    <expand macro="about" operation="operation_0433"/>
    <command detect_errors="aggressive"><![CDATA[
@ENVIRONMENT@
@LINK_MODEL@
#if $scan.kind == 'genome'
    #set $genome = $scan.genome
    #set $regions = $scan.regions
    #set $format = str($scan.output_format)
    #set $file = 'sites.gz' if $format.endswith('_tabix') else 'sites.out'
    @LINK_GENOME@
    @SPLICECOMBO@ predict
    --genome genome
    --model @MODEL@
    @SAVE_MODEL@
    @REGIONS@
    --format $format.replace('_tabix', '')
    #if str($scan.min_probability)
        --min-probability $scan.min_probability
    #end if
    $scan.advanced.context
    @THREADS@
    --output $file &&
    @KEEP_SITES@
#else
    ln -s '$scan.windows' windows &&
    @SPLICECOMBO@ predict
    --windows windows
    --model @MODEL@
    @SAVE_MODEL@
    --type $scan.site_type
    #if str($scan.junction)
        --junction $scan.junction
    #end if
    @THREADS@
    --output scores.tsv
#end if
    ]]></command>
    <expand macro="region_list" parameter="scan.regions"/>
    <inputs>
        <expand macro="model"/>
        <conditional name="scan">
            <param name="kind" type="select" label="What to score" help="Windows are too short to tell their species, so for them choose the model yourself.">
                <option value="genome" selected="true">Every candidate site in a genome or other sequences</option>
                <option value="windows">One site in each of a set of ready-cut windows</option>
            </param>
            <when value="genome">
                <expand macro="genome"/>
                <expand macro="regions"/>
                <param name="output_format" argument="--format" type="select" label="Output format" help="Galaxy cannot index sequences of over 536 Mb; for those, choose plain BED or GFF3.">
                    <option value="bed" selected="true">BED</option>
                    <option value="gff3">GFF3</option>
                    <option value="tsv">Table with exact probabilities, for SpliceCombo evaluate</option>
                    <option value="spsc">Splice scores for miniprot and minimap2</option>
                    <option value="augustus">Hints and their configuration for AUGUSTUS</option>
                    <option value="bigwig">bigWig track for a genome browser</option>
                    <option value="bed_tabix">BED, compressed and indexed (bgzip and tabix)</option>
                    <option value="gff3_tabix">GFF3, compressed and indexed (bgzip and tabix)</option>
                </param>
                <param argument="--min-probability" type="float" min="0" max="1" optional="true" label="Lowest probability to report" help="If empty, the model's cut-off of 0.5, or less for the aligners and AUGUSTUS, which can use weak sites. Enter 0 to evaluate the model afterwards."/>
                <section name="advanced" title="Advanced settings" expanded="false">
                    <expand macro="context" help="Without it, each site is judged by its own window alone."/>
                </section>
            </when>
            <when value="windows">
                <param argument="--windows" type="data" format="@WINDOW_TYPES@" label="Windows" help="@WINDOW_HELP@"/>
                <expand macro="window_shape"/>
            </when>
        </conditional>
        <expand macro="save_model"/>
    </inputs>
    <outputs>
        <data name="sites" format="bed" label="@JOB@: sites as @FORMAT_NAME@, from @MODEL_NAME@">
            <filter>scan['kind'] == 'genome'</filter>
            <change_format>
                <when input="scan.output_format" value="gff3" format="gff3"/>
                <when input="scan.output_format" value="tsv" format="tabular"/>
                <when input="scan.output_format" value="spsc" format="tabular"/>
                <when input="scan.output_format" value="augustus" format="gff"/>
                <when input="scan.output_format" value="bigwig" format="bigwig"/>
                <when input="scan.output_format" value="bed_tabix" format="bed_tabix.gz"/>
                <when input="scan.output_format" value="gff3_tabix" format="gff_tabix.gz"/>
            </change_format>
            <actions>
                <expand macro="genome_build" genome="scan.genome"/>
            </actions>
        </data>
        <data name="augustus_config" format="txt" from_work_dir="sites.out.cfg" label="@JOB@: AUGUSTUS extrinsic configuration">
            <filter>scan['kind'] == 'genome' and scan['output_format'] == 'augustus'</filter>
        </data>
        <data name="scores" format="tabular" from_work_dir="scores.tsv" label="@JOB@: window scores from @MODEL_NAME@">
            <filter>scan['kind'] == 'windows'</filter>
        </data>
        <expand macro="saved_model"/>
    </outputs>
    <tests>
        <!-- A contig name that a shell would act on, typed into the form -->
        <test expect_num_outputs="1">
            <expand macro="arabidopsis_model"/>
            <conditional name="scan">
                <param name="kind" value="genome"/>
                <expand macro="history_genome" file="odd_name.fa" ftype="fasta"/>
                <expand macro="listed_regions" names="@ODD_NAME@"/>
            </conditional>
            <output name="sites" ftype="bed">
                <metadata name="dbkey" value="araTha1"/>
                <assert_contents>
                    <has_n_columns n="6"/>
                    <has_text text="@ODD_NAME@&#9;5080&#9;5082&#9;donor"/>
                    <not_has_text text="plain"/>
                </assert_contents>
            </output>
        </test>
        <!-- The model is left at its default. -->
        <test expect_num_outputs="3">
            <conditional name="scan">
                <param name="kind" value="genome"/>
                <expand macro="cached_genome"/>
                <param name="output_format" value="augustus"/>
            </conditional>
            <param name="save_model" value="true"/>
            <output name="sites" ftype="gff">
                <metadata name="dbkey" value="araTha_test"/>
                <metadata name="name" value="SpliceCombo predict: sites as AUGUSTUS hints, from the automatic model"/>
                <assert_contents>
                    <has_line_matching expression="chr1_\d+\tSpliceCombo\tdss\t(\d+)\t\1\t.*\tsrc=S" min="500"/>
                </assert_contents>
            </output>
            <output name="augustus_config" ftype="txt">
                <assert_contents>
                    <has_line line="M RM S"/>
                </assert_contents>
            </output>
            <expand macro="archive_output" name="used_model" summary="\AChose the built-in model arabidopsis"/>
        </test>
        <test expect_num_outputs="1">
            <conditional name="model">
                <param name="source" value="builtin"/>
                <param name="species" value="fly"/>
            </conditional>
            <conditional name="scan">
                <param name="kind" value="genome"/>
                <expand macro="cached_genome"/>
                <param name="output_format" value="bigwig"/>
                <param name="min_probability" value="0"/>
                <section name="advanced">
                    <param name="context" value="false"/>
                </section>
            </conditional>
            <output name="sites" ftype="bigwig">
                <metadata name="name" value="SpliceCombo predict: sites as bigWig, from the fly model"/>
                <assert_contents>
                    <has_size min="20000"/>
                </assert_contents>
            </output>
            <assert_stderr>
                <has_text_matching expression="\AWarning: the model fly fits this genome badly.*'Model' set to 'Automatic'"/>
            </assert_stderr>
        </test>
        <test expect_num_outputs="1">
            <expand macro="arabidopsis_model"/>
            <conditional name="scan">
                <param name="kind" value="genome"/>
                <expand macro="cached_genome"/>
                <param name="output_format" value="gff3_tabix"/>
            </conditional>
            <output name="sites" ftype="gff_tabix.gz" decompress="true">
                <assert_contents>
                    <has_text text="three_prime_cis_splice_site" min="500"/>
                </assert_contents>
            </output>
        </test>
        <test expect_num_outputs="1">
            <conditional name="model">
                <param name="source" value="history"/>
                <param name="file" value="svm.npz" ftype="npz"/>
            </conditional>
            <conditional name="scan">
                <param name="kind" value="windows"/>
                <param name="windows" value="donors.fa.gz" ftype="fasta.gz"/>
                <param name="site_type" value="donor"/>
                <param name="junction" value="20"/>
            </conditional>
            <output name="scores" ftype="tabular">
                <assert_contents>
                    <has_line_matching expression="\S+\tdonor\t[\d.e-]+" n="600"/>
                </assert_contents>
            </output>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Scans both strands for donors (the GT or GC that starts an intron) and acceptors (the AG that
ends one), and gives each the probability that it is a real splice site. It works on whole
genomes and on draft contigs. For one exon or gene, use *SpliceCombo rank*.

@MODEL_HELP@

**Outputs**

*BED* covers the two intron bases of each site. The score is 1000 times the probability::

    chr1  3913  3915  donor     987  +
    chr1  3993  3995  acceptor  964  +

*GFF3* covers the same bases::

    chr1  SpliceCombo  five_prime_cis_splice_site  3914  3915  0.987  +  .  Name=donor;motif=GT

The *table* gives each junction as the number of forward-strand bases before it, and its
strength as a percentile among real sites::

    contig  offset  strand  type   probability  motif  strength
    chr1    3913    +       donor  0.987        GT     71.5

*Splice scores* are for the ``--spsc`` option of miniprot and minimap2::

    chr1  3913  +  D  13

*Hints* come with an extrinsic configuration. Give AUGUSTUS both::

    chr1  SpliceCombo  dss  3914  3914  0.987  +  .  src=S

*bigWig* shows the plus strand's probabilities upward and the minus strand's downward.

*Window scores* have a row for each ready-cut window::

    name      type   probability
    window_1  donor  0.912
    ]]></help>
    <expand macro="citations"/>
</tool>
