<tool id="splicecombo_merge" name="SpliceCombo merge" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>the sites or introns predicted on shards</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="about" operation="operation_3436"/>
    <command detect_errors="aggressive"><![CDATA[
@ENVIRONMENT@
mkdir results &&
#for $number, $dataset in enumerate($results, 1)
    #set $link = 'results/%d' % $number
    @LINK_SITES@
#end for
ln -s '$index' index &&
#set $file = 'sites.gz' if $results[0].ext.endswith('.gz') else 'sites.out'
@SPLICECOMBO@ merge results/*
--index index
--output $file &&
@KEEP_SITES@
    ]]></command>
    <inputs>
        <!-- Galaxy would preselect the newest dataset of a required field, such as the index. -->
        <param name="results" type="data" format="bed,gff3,gff,tsv,tabular,bigwig,bed_tabix.gz,gff_tabix.gz" multiple="true" optional="true" min="1" label="Sites of every shard" help="Required. The collection from SpliceCombo predict or introns, or its datasets in any order."/>
        <param argument="--index" type="data" format="tabular,tsv" label="Index" help="The second output of SpliceCombo shard."/>
    </inputs>
    <outputs>
        <data name="sites" format_source="results" label="@JOB@: merged sites (${results[0].ext})"/>
    </outputs>
    <tests>
        <test expect_num_outputs="1">
            <param name="results" value="shard_2.bed,shard_1.bed" ftype="bed" dbkey="araTha1"/>
            <param name="index" value="index.tsv" ftype="tabular"/>
            <output name="sites" ftype="bed">
                <metadata name="dbkey" value="araTha1"/>
                <assert_contents>
                    <has_text_matching expression="\Achr1_1953307\t.*\nchr1_20700525\t.*\n\Z"/>
                </assert_contents>
            </output>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Joins what *SpliceCombo predict* or *introns* found in each shard from *SpliceCombo shard*. It
stops if a shard's result is missing.

**Output**

The **sites** of the whole genome, in the format of the inputs and byte for byte as a single
run would write them::

    chr1  3913  3915  donor     987  +
    chr2  2416  2418  acceptor  951  -

For AUGUSTUS hints, take the extrinsic configuration of any shard: they are all the same.
    ]]></help>
    <expand macro="citations"/>
</tool>
